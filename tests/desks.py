"""A firm whose desks each see their own clients, with the sample access file."""

from pathlib import Path

ACCESS = Path(__file__).parent / "formats" / "access_v1" / "access.yaml"
SCRIPT = """
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, land TEXT);
CREATE TABLE bills (id INTEGER PRIMARY KEY, client_id INTEGER REFERENCES clients (id), day DATE, amount INTEGER);
CREATE TABLE staff (id INTEGER PRIMARY KEY, grade TEXT, pay INTEGER);
INSERT INTO clients VALUES (1, 'Quattrocchi', 'IT'), (2, 'Bergqvist', 'NO'), (3, 'Lindahl', 'SE');
INSERT INTO bills VALUES (1, 1, '2025-01-05', 700), (2, 2, '2025-01-09', 10), (3, 3, '2025-02-01', 20);
INSERT INTO bills VALUES (4, 2, '2025-03-02', 45);
INSERT INTO staff VALUES (1, 'junior', 100), (2, 'senior', 200);
"""
NAMES = "SELECT name FROM clients ORDER BY name"
TOTAL = "SELECT SUM(amount) AS total FROM bills"
BY_CLIENT = "SELECT c.name, SUM(b.amount) AS total FROM bills b JOIN clients c ON c.id = b.client_id GROUP BY c.name"
