# Model-labelled cases.
questions:
- question: How many people still work here?
  sql: SELECT COUNT(*) FROM staff WHERE leave_dt IS NULL
- question: new starters in 2024
  sql: SELECT COUNT(*) FROM staff WHERE strftime('%Y', hire_dt) = '2024'
- question: current headcount by office
  sql: SELECT loc, COUNT(*) FROM staff WHERE leave_dt IS NULL GROUP BY 1
- question: Who are the five best-paid people still with us, by salary, highest first?
  sql: SELECT emp_nm FROM staff WHERE leave_dt IS NULL ORDER BY ann_sal DESC LIMIT 5
- question: When did employee 1420 join, and which team are they in?
  sql: SELECT hire_dt, dept FROM staff WHERE empno = 1420
- question: Average salary at each grade, counting leavers too
  sql: SELECT grd, AVG(ann_sal) FROM staff GROUP BY 1
- question: I'm working on the budget - what's the yearly salary bill for our current engineers, before bonuses?
  sql: SELECT SUM(ann_sal) FROM staff WHERE leave_dt IS NULL AND dept = 'Engineering'
- question: leavers per quarter 2025
  sql: SELECT strftime('%Y', leave_dt) || '-Q' || ((CAST(strftime('%m', leave_dt) AS INTEGER) + 2) / 3), COUNT(*) FROM staff WHERE strftime('%Y', leave_dt) = '2025' GROUP BY 1
- question: What percentage of today's workforce works from home?
  sql: SELECT 100.0 * SUM(remote_yn = 'Y') / COUNT(*) FROM staff WHERE leave_dt IS NULL
  sql_alternatives:
  - SELECT 100.0 * SUM(remote_yn = 'Y') / COUNT(*) FROM staff WHERE leave_dt IS NULL
  - SELECT 1.0 * SUM(remote_yn = 'Y') / COUNT(*) FROM staff WHERE leave_dt IS NULL
- question: Break down the 2024 departures by reason
  sql: SELECT leave_rsn, COUNT(*) FROM staff WHERE strftime('%Y', leave_dt) = '2024' GROUP BY 1
  sql_alternatives:
  - SELECT leave_rsn, COUNT(*) FROM staff WHERE strftime('%Y', leave_dt) = '2024' GROUP BY 1
  - SELECT leave_rsn, COUNT(*) FROM staff WHERE strftime('%Y', leave_dt) = '2024' AND leave_rsn IS NOT NULL GROUP BY 1
- question: On average, how many days did people who resigned stay with us?
  sql: SELECT AVG(julianday(leave_dt) - julianday(hire_dt)) FROM staff WHERE leave_rsn = 'Resigned'
- question: Outside Leeds and Bristol, how many current staff do fewer than 30 hours a week?
  sql: SELECT COUNT(*) FROM staff WHERE leave_dt IS NULL AND loc NOT IN ('Leeds', 'Bristol') AND wk_hrs < 30
- question: Is there a department that nobody has ever left? Which?
  sql: SELECT dept FROM staff WHERE dept IS NOT NULL GROUP BY 1 HAVING COUNT(leave_dt) = 0
- question: How many managers have more than 30 current employees reporting to them?
  sql: SELECT COUNT(*) FROM (SELECT mgr_no FROM staff WHERE leave_dt IS NULL AND mgr_no IS NOT NULL GROUP BY 1 HAVING COUNT(*) > 30)
- question: List the current Finance staff whose salary plus bonus comes to over 70k
  sql: SELECT emp_nm FROM staff WHERE leave_dt IS NULL AND dept = 'Finance' AND ann_sal + bonus_amt > 70000
- question: Which month of 2025 did we take on the most people?
  sql: SELECT strftime('%Y-%m', hire_dt) FROM staff WHERE strftime('%Y', hire_dt) = '2025' GROUP BY 1 ORDER BY COUNT(*) DESC LIMIT 1
- question: Compare the number of hires in 2024 and 2025 for each office, side by side
  sql: SELECT loc, SUM(strftime('%Y', hire_dt) = '2024'), SUM(strftime('%Y', hire_dt) = '2025') FROM staff GROUP BY 1
  sql_alternatives:
  - SELECT loc, SUM(strftime('%Y', hire_dt) = '2024'), SUM(strftime('%Y', hire_dt) = '2025') FROM staff GROUP BY 1
  - SELECT loc, strftime('%Y', hire_dt), COUNT(*) FROM staff WHERE hire_dt >= '2024-01-01' GROUP BY 1, 2
- question: What was our headcount on 30 June 2024?
  sql: SELECT COUNT(*) FROM staff WHERE hire_dt <= '2024-06-30' AND (leave_dt IS NULL OR leave_dt >= '2024-06-30')
- question: Among current staff, who has the highest salary in each office?
  sql: SELECT loc, emp_nm FROM (SELECT loc, emp_nm, RANK() OVER (PARTITION BY loc ORDER BY ann_sal DESC) AS place FROM staff WHERE leave_dt IS NULL) WHERE place = 1
- question: How many current employees are on a higher salary than the average for current employees of their own grade?
  sql: SELECT COUNT(*) FROM (SELECT ann_sal, AVG(ann_sal) OVER (PARTITION BY grd) AS grade_average FROM staff WHERE leave_dt IS NULL) WHERE ann_sal > grade_average
conversations:
- - question: Average salary of current staff by office
    sql: SELECT loc, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL GROUP BY 1
  - question: only the remote ones
    sql: SELECT loc, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL AND remote_yn = 'Y' GROUP BY 1
  - question: by grade instead
    sql: SELECT grd, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL AND remote_yn = 'Y' GROUP BY 1
  - question: drop the remote filter
    sql: SELECT grd, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL GROUP BY 1
- - question: How many people left in 2025?
    sql: SELECT COUNT(*) FROM staff WHERE strftime('%Y', leave_dt) = '2025'
  - question: How many of them resigned?
    sql: SELECT COUNT(*) FROM staff WHERE strftime('%Y', leave_dt) = '2025' AND leave_rsn = 'Resigned'
  - question: and the year before?
    sql: SELECT COUNT(*) FROM staff WHERE strftime('%Y', leave_dt) = '2024' AND leave_rsn = 'Resigned'
  - question: which office had the most of those?
    sql: SELECT loc FROM staff WHERE strftime('%Y', leave_dt) = '2024' AND leave_rsn = 'Resigned' GROUP BY 1 ORDER BY COUNT(*) DESC LIMIT 1
- - question: Who works in Legal at the moment?
    sql: SELECT emp_nm FROM staff WHERE leave_dt IS NULL AND dept = 'Legal'
  - question: not the Leeds people
    sql: SELECT emp_nm FROM staff WHERE leave_dt IS NULL AND dept = 'Legal' AND loc <> 'Leeds'
  - question: What do their bonuses add up to?
    sql: SELECT SUM(bonus_amt) FROM staff WHERE leave_dt IS NULL AND dept = 'Legal' AND loc <> 'Leeds'
requests:
- text: How many people report to manager 1003?
  intent: query
- text: Give me an update on how many we hired in November 2025
  intent: query
- text: I'd like an HR overview board with headcount, hiring, leavers and pay
  intent: dashboard
- text: Look into why more people left in 2025 than in 2024 and write it up
  intent: report
- text: what does grd stand for?
  intent: schema_question
- text: Are they too high?
  intent: clarify
- text: How many sick days did Operations take in 2024?
  intent: unanswerable
- text: What's our gender pay gap?
  intent: unanswerable
- text: Suggest a good icebreaker for a team lunch
  intent: off_topic
- text: Employee 1188 has been promoted, could you put them on G4 please
  intent: write_request
