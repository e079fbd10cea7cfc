# Things that people often ask of data that does not hold them. A small model would answer with a lookalike.
# `said` is how a question speaks of one. Any word of `held`, at the start of a word in the schema, may supply it.
- {name: costs, chinese: 成本, said: 'profit\w*|margins?|mark-?ups?|cost of goods|cogs|expenses|roi|ebitda|net income|利润|毛利|盈利|成本', held: cost profit margin expens cogs earning wholesale purchase_price buy_price buyprice 成本 利润 毛利 进价 支出}
- {name: ratings, chinese: 评分, said: 'satisf(?:action|ied)|nps|net promoter|csat|ratings?|(?:best|highest|top|lowest|worst).rated|reviews|feedback|sentiment|满意度|评分|好评|差评|评价', held: satisf rating rated review star score survey feedback nps csat grade eval vote 评 满意}
- {name: pay, chinese: 薪酬, said: 'salar(?:y|ies)|wages?|payroll|bonus(?:es)?|工资|薪资|薪水|薪酬|奖金', held: sal wage payroll pay_ earn compens bonus income remuner money 薪 工资 奖金}
- {name: ages or dates of birth, chinese: 年龄, said: 'ages?|birthdays?|date of birth|年龄|生日', held: age birth dob born bday year founded built 年龄 出生 生日}
- {name: gender, chinese: 性别, said: 'genders?|sex|(?:fe)?males?|性别|男性|女性', held: gender sex male female men women 性别}
- {name: stock levels, chinese: 库存, said: '(?:in|out of) stock|stock levels?|inventory|库存', held: stock invent hand avail warehouse copies remain 库存}
- {name: web traffic, chinese: 网站流量, said: 'page ?views|(?:web ?site|web|site) (?:traffic|visit\w*)|bounce rate|click\w*|conversion rate|访问量|点击|转化率|流量', held: view visit click session traffic hit event impression conver 访问 点击 流量 转化}
- {name: marketing, chinese: 营销, said: '(?:marketing|advertising|ad) (?:spend\w*|budget|costs?|campaigns?)|acquisition cost|广告|营销', held: marketing advert ad_ ads campaign promo acqui spend budget 广告 营销}
- {name: returns or refunds, chinese: 退货或退款, said: 'refund\w*|return rate|退款|退货', held: refund return credit_note chargeback 退}
- {name: discounts, chinese: 折扣, said: 'discounts?|coupons?|折扣|优惠券', held: disc coupon promo voucher rebate 折 优惠}
- {name: deliveries, chinese: 配送, said: '(?:delivery|shipping) (?:times?|delays?|costs?|fees?)|delivered late|配送时|运费|物流', held: deliver ship freight dispatch arriv transit carrier 配送 运 物流 发货}
- {name: competitors, chinese: 竞争对手, said: 'competitors|market share|竞争对手|竞品|市场份额', held: compet market rival share player athlet contest 竞 份额}
- {name: the weather, chinese: 天气, said: 'weather|rainfall|天气', held: weather rain temp precip wind climat 天气 温 雨}
- {name: support tickets, chinese: 客服工单, said: 'support (?:tickets?|calls?|cases?)|complaints?|投诉|工单', held: ticket complain case issue call problem incident 投诉 工单}
- {name: staff, chinese: 员工, said: 'employees?|sales ?(?:reps?|person|people)|headcount|员工|销售员', held: emp staff worker person people agent rep_ salesp salesm seller manager faculty teacher instructor professor doctor physician nurse technician engineer driver pilot head_ salary hire job 员 职}
- {name: suppliers, chinese: 供应商, said: 'suppliers?|供应商', held: suppl vendor manufactur maker provider brand compan seller 供 厂}
