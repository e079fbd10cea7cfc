"""A tea-shop chain's sales spreadsheet in Chinese, with one row for each item of an order."""

import random
import sqlite3
from datetime import date, timedelta

SCHEMA = """
CREATE TABLE "销售明细" (
    "订单号" TEXT, "销售日期" TEXT, "城市" TEXT, "门店" TEXT, "渠道" TEXT, "会员号" TEXT, "支付方式" TEXT,
    "品类" TEXT, "商品名称" TEXT, "数量" INTEGER, "单价" REAL, "优惠金额" REAL, "实收金额" REAL, "成本金额" REAL
)
"""
SHOPS = {  # city and shop: share of the orders
    ("杭州", "湖滨店"): 24,
    ("杭州", "滨江店"): 12,
    ("上海", "静安店"): 20,
    ("上海", "徐汇店"): 14,
    ("成都", "春熙路店"): 13,
    ("成都", "宽窄巷子店"): 7,
    ("南京", "新街口店"): 8,
    ("苏州", "平江路店"): 2,
}
PRODUCTS = [  # category, name, price, unit cost, popularity
    ("奶茶", "珍珠奶茶", 15, 5.2, 20),
    ("奶茶", "桂花乌龙奶茶", 18, 6.1, 14),
    ("奶茶", "芋泥奶茶", 19, 7.8, 9),
    ("果茶", "杨枝甘露", 22, 11.4, 13),
    ("果茶", "手打柠檬茶", 16, 4.9, 12),
    ("果茶", "白桃乌龙", 20, 8.3, 6),
    ("纯茶", "茉莉绿茶", 10, 2.2, 9),
    ("纯茶", "明前龙井", 28, 12.5, 4),
    ("纯茶", "陈皮普洱", 21, 7.0, 2),
    ("茶点", "绿豆糕", 12, 7.4, 6),
    ("茶点", "蛋黄酥", 9, 6.2, 5),
    ("茶叶礼盒", "四季茶礼盒", 168, 112.0, 1),
]
CHANNELS = {"堂食": 42, "外卖": 36, "小程序自提": 22}
PAYMENTS = {"微信": 54, "支付宝": 31, "银行卡": 7, "储值卡": 5, None: 3}
MEMBERS = {f"M{number:04d}": 1 / (number + 6) for number in range(1, 321)}


def pick(rng: random.Random, weights: dict):
    return rng.choices(list(weights), list(weights.values()))[0]


def sale_day(rng: random.Random) -> date:
    year = pick(rng, {2023: 26, 2024: 34, 2025: 40})
    month = rng.choices(range(1, 13), [6, 6, 7, 8, 10, 10, 12, 12, 9, 9, 6, 6])[0]
    first = date(year, month, 1)
    following = date(year + month // 12, month % 12 + 1, 1)
    return first + timedelta(days=rng.randrange((following - first).days))


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(6638)
    db.execute(SCHEMA)
    popularity = {product[:4]: product[4] for product in PRODUCTS}
    days = sorted(sale_day(rng) for _ in range(2800))
    for number, day in enumerate(days, start=1):
        city, shop = pick(rng, SHOPS)
        member = pick(rng, MEMBERS) if rng.random() < 0.6 else None
        order = (f"DD{number:06d}", day.isoformat(), city, shop, pick(rng, CHANNELS), member, pick(rng, PAYMENTS))
        basket = dict.fromkeys(pick(rng, popularity) for _ in range(rng.choice([1, 1, 2, 2, 3, 4])))
        for category, product, price, unit_cost in basket:
            quantity = pick(rng, {1: 60, 2: 26, 3: 9, 5: 4, 10: 1})
            discount = round(quantity * price * pick(rng, {0: 64, 0.1: 18, 0.2: 12, 0.5: 6}), 2)
            paid = round(quantity * price - discount, 2)
            row = (*order, category, product, quantity, price, discount, paid, round(quantity * unit_cost, 2))
            db.execute(f'INSERT INTO "销售明细" VALUES ({", ".join("?" * len(row))})', row)
    db.commit()
