"""A market stall with two regional desks and an admin, whose figures appear in no query."""

SCRIPT = """
CREATE TABLE buyers (id INTEGER PRIMARY KEY, name TEXT, land TEXT);
CREATE TABLE deals (id INTEGER PRIMARY KEY, buyer_id INTEGER REFERENCES buyers, day DATE, price INTEGER, profit INTEGER,
    margin INTEGER);
INSERT INTO buyers VALUES (1, 'Quattrocchi', 'IT'), (2, 'Bergqvist', 'NO');
INSERT INTO deals VALUES (1, 1, '2025-01-05', 7000301, 700, 5), (2, 2, '2025-01-09', 1000207, 10, 6),
    (3, 2, '2025-02-02', 4500109, 45, 7);
"""
ACCESS = """
version: 1
roles:
  desk: {rows: {buyers: "buyers.land = :land"}, exclude: [deals.margin]}
  admin: {admin: true}
users:
  boss: {role: admin}
  north: {role: desk, attributes: {land: "NO"}}
  south: {role: desk, attributes: {land: IT}}
"""
KNOWLEDGE = """\
# Written by a person.
version: 2
metrics:
  - name: gain   # after costs
    table: deals
    sql: SUM(profit)
"""
REVENUE = "What is the revenue?"
OF_PROFIT = "SELECT SUM(profit) AS revenue FROM deals"
OF_PRICE = "SELECT SUM(price) AS revenue FROM deals"


def settings(folder):
    """For `connect`."""
    (folder / "knowledge").mkdir()
    (folder / "knowledge" / "stall.yaml").write_text(KNOWLEDGE)
    (folder / "access.yaml").write_text(ACCESS)
    return {"access": folder / "access.yaml", "knowledge": folder / "knowledge"}
