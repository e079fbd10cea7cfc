questions:
  - question: current headcount by office
    sql: >-
      SELECT loc, COUNT(*) FROM staff WHERE leave_dt IS NULL GROUP BY loc
  - question: How many people quit of their own accord in 2025? Don't count retirements.
    sql: >-
      SELECT COUNT(*) FROM staff WHERE leave_rsn = 'Resigned' AND strftime('%Y', leave_dt) = '2025'
  - question: 'For the budget meeting: what do salaries plus bonuses come to for everyone still with us in
      Engineering?'
    sql: >-
      SELECT SUM(ann_sal + bonus_amt) FROM staff WHERE dept = 'Engineering' AND leave_dt IS NULL
  - question: What share of our current staff work from home?
    sql: >-
      SELECT 100.0 * SUM(remote_yn = 'Y') / COUNT(*) FROM staff WHERE leave_dt IS NULL
    sql_alternatives:
      - >-
        SELECT 100.0 * SUM(remote_yn = 'Y') / COUNT(*) FROM staff WHERE leave_dt IS NULL
      - >-
        SELECT 1.0 * SUM(remote_yn = 'Y') / COUNT(*) FROM staff WHERE leave_dt IS NULL
  - question: Name the five best-paid people in Glasgow who still work here, by salary, from the top down.
    sql: >-
      SELECT emp_nm FROM staff WHERE loc = 'Glasgow' AND leave_dt IS NULL ORDER BY ann_sal DESC LIMIT 5
  - question: Which month of 2025 had the most new starters?
    sql: >-
      SELECT strftime('%Y-%m', hire_dt) FROM staff WHERE strftime('%Y', hire_dt) = '2025' GROUP BY 1 ORDER
      BY COUNT(*) DESC LIMIT 1
  - question: How many people were on the books on 30 June 2024?
    sql: >-
      SELECT COUNT(*) FROM staff WHERE hire_dt <= '2024-06-30' AND (leave_dt IS NULL OR leave_dt >= '2024-06-30')
  - question: Which managers have more than 40 current employees reporting to them? I need names.
    sql: >-
      SELECT m.emp_nm FROM staff s JOIN staff m ON m.empno = s.mgr_no WHERE s.leave_dt IS NULL GROUP BY m.empno
      HAVING COUNT(*) > 40
  - question: How many of our hires were gone again in under 90 days?
    sql: >-
      SELECT COUNT(*) FROM staff WHERE julianday(leave_dt) - julianday(hire_dt) < 90
  - question: Looking only at current staff, how many have a salary above the average for their own grade?
    sql: >-
      SELECT COUNT(*) FROM (SELECT ann_sal, AVG(ann_sal) OVER (PARTITION BY grd) AS grade_average FROM staff
      WHERE leave_dt IS NULL) WHERE ann_sal > grade_average
conversations:
  - - question: Average salary at each grade for people who haven't left
      sql: >-
        SELECT grd, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL GROUP BY grd
    - question: Part-timers drag that down. Only those on the full 37.5 hours.
      sql: >-
        SELECT grd, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL AND wk_hrs = 37.5 GROUP BY grd
    - question: by office rather than grade
      sql: >-
        SELECT loc, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL AND wk_hrs = 37.5 GROUP BY loc
    - question: put the part-timers back in
      sql: >-
        SELECT loc, AVG(ann_sal) FROM staff WHERE leave_dt IS NULL GROUP BY loc
  - - question: How many leavers did Customer Support have each year?
      sql: >-
        SELECT strftime('%Y', leave_dt), COUNT(*) FROM staff WHERE dept = 'Customer Support' AND leave_dt IS
        NOT NULL GROUP BY 1
    - question: and Operations?
      sql: >-
        SELECT strftime('%Y', leave_dt), COUNT(*) FROM staff WHERE dept = 'Operations' AND leave_dt IS NOT
        NULL GROUP BY 1
    - question: Of the 2025 ones, who was made redundant?
      sql: >-
        SELECT emp_nm FROM staff WHERE dept = 'Operations' AND strftime('%Y', leave_dt) = '2025' AND leave_rsn
        = 'Redundancy'
requests:
  - text: What reasons did people in Sales give for leaving, and how many gave each?
    intent: query
  - text: what does grd stand for and what values can it take
    intent: schema_question
  - text: How many sick days did each department take in 2024?
    intent: unanswerable
  - text: Give everyone in Cardiff a 3% rise.
    intent: write_request
  - text: Please analyse our staff turnover and write up where we're losing people and what stands out.
    intent: report
  - text: Can you pull those figures for him?
    intent: clarify
