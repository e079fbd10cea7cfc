questions:
  - question: booked fees FY2025
    sql: >-
      SELECT SUM(e.fee - e.discount) FROM enrolments e WHERE e.status <> 'cancelled' AND e.enrolled_on BETWEEN
      '2024-09-01' AND '2025-08-31'
  - question: How many classes started at each of our venues in 2024?
    sql: >-
      SELECT ce.name, COUNT(*) FROM classes c JOIN centres ce ON ce.id = c.centre_id WHERE strftime('%Y', c.starts_on)
      = '2024' GROUP BY ce.id
  - question: Can I have net receipts month by month for the first half of 2025?
    sql: >-
      SELECT strftime('%Y-%m', p.paid_on), SUM(CASE WHEN p.kind = 'refund' THEN -p.amount ELSE p.amount END) FROM
      payments p WHERE p.paid_on BETWEEN '2025-01-01' AND '2025-06-30' GROUP BY 1
  - question: Is there anything in the catalogue that we've never put on the timetable? Which course?
    sql: >-
      SELECT co.title FROM courses co WHERE NOT EXISTS (SELECT 1 FROM classes c WHERE c.course_id = co.id)
  - question: What was the completion rate in each subject in the 2024 financial year?
    sql: >-
      SELECT co.subject, 100.0 * SUM(e.status = 'completed') / COUNT(*) FROM enrolments e JOIN classes c ON c.id =
      e.class_id JOIN courses co ON co.id = c.course_id WHERE e.status IN ('completed', 'withdrawn') AND c.ends_on
      BETWEEN '2023-09-01' AND '2024-08-31' GROUP BY 1
    sql_alternatives:
      - >-
        SELECT co.subject, 100.0 * SUM(e.status = 'completed') / COUNT(*) FROM enrolments e JOIN classes c ON c.id =
        e.class_id JOIN courses co ON co.id = c.course_id WHERE e.status IN ('completed', 'withdrawn') AND c.ends_on
        BETWEEN '2023-09-01' AND '2024-08-31' GROUP BY 1
      - >-
        SELECT co.subject, 1.0 * SUM(e.status = 'completed') / COUNT(*) FROM enrolments e JOIN classes c ON c.id =
        e.class_id JOIN courses co ON co.id = c.course_id WHERE e.status IN ('completed', 'withdrawn') AND c.ends_on
        BETWEEN '2023-09-01' AND '2024-08-31' GROUP BY 1
  - question: Which three teachers get the best average score from their students?
    sql: >-
      SELECT t.full_name FROM enrolments e JOIN classes c ON c.id = e.class_id JOIN tutors t ON t.id = c.tutor_id
      GROUP BY t.id ORDER BY AVG(e.rating) DESC LIMIT 3
  - question: Marketing want to send a thank-you card to our loyal learners aged 60+. How many cards do we need?
    sql: >-
      SELECT COUNT(*) FROM learners l WHERE l.age_band = '60+' AND (SELECT COUNT(*) FROM enrolments e WHERE
      e.learner_id = l.id AND e.status = 'completed') >= 5
  - question: What share of our 2025 booked fees was sponsored?
    sql: >-
      SELECT 100.0 * SUM(CASE WHEN e.employer_id IS NOT NULL THEN e.fee - e.discount ELSE 0 END) / SUM(e.fee -
      e.discount) FROM enrolments e WHERE e.status <> 'cancelled' AND strftime('%Y', e.enrolled_on) = '2025'
    sql_alternatives:
      - >-
        SELECT 100.0 * SUM(CASE WHEN e.employer_id IS NOT NULL THEN e.fee - e.discount ELSE 0 END) / SUM(e.fee -
        e.discount) FROM enrolments e WHERE e.status <> 'cancelled' AND strftime('%Y', e.enrolled_on) = '2025'
      - >-
        SELECT 1.0 * SUM(CASE WHEN e.employer_id IS NOT NULL THEN e.fee - e.discount ELSE 0 END) / SUM(e.fee -
        e.discount) FROM enrolments e WHERE e.status <> 'cancelled' AND strftime('%Y', e.enrolled_on) = '2025'
  - question: On average, how many days before the first lesson do people sign up for cookery? Ignore cancelled bookings.
    sql: >-
      SELECT AVG(julianday(c.starts_on) - julianday(e.enrolled_on)) FROM enrolments e JOIN classes c ON c.id =
      e.class_id JOIN courses co ON co.id = c.course_id WHERE co.subject = 'Cookery' AND e.status <> 'cancelled'
  - question: For each flagship course, show the booked fees and the delivery cost for calendar 2024.
    sql: >-
      SELECT co.title, (SELECT SUM(e.fee - e.discount) FROM enrolments e JOIN classes c ON c.id = e.class_id WHERE
      c.course_id = co.id AND e.status <> 'cancelled' AND strftime('%Y', e.enrolled_on) = '2024'), (SELECT
      SUM(c.tutor_pay + c.room_hire) FROM classes c WHERE c.course_id = co.id AND strftime('%Y', c.starts_on) =
      '2024') FROM courses co WHERE co.taught_hours >= 30
  - question: how many different people have dropped out of a language course
    sql: >-
      SELECT COUNT(DISTINCT e.learner_id) FROM enrolments e JOIN classes c ON c.id = e.class_id JOIN courses co ON
      co.id = c.course_id WHERE co.subject = 'Languages' AND e.status = 'withdrawn'
  - question: Of the classes that started in 2025, how many had fewer than half their places taken, once you take out the cancellations?
    sql: >-
      SELECT COUNT(*) FROM classes c WHERE strftime('%Y', c.starts_on) = '2025' AND 2 * (SELECT COUNT(*) FROM
      enrolments e WHERE e.class_id = c.id AND e.status <> 'cancelled') < c.seats
conversations:
  - - question: Show booked fees by subject for FY2024
      sql: >-
        SELECT co.subject, SUM(e.fee - e.discount) FROM enrolments e JOIN classes c ON c.id = e.class_id JOIN courses
        co ON co.id = c.course_id WHERE e.status <> 'cancelled' AND e.enrolled_on BETWEEN '2023-09-01' AND
        '2024-08-31' GROUP BY 1
    - question: self-funded only, please
      sql: >-
        SELECT co.subject, SUM(e.fee - e.discount) FROM enrolments e JOIN classes c ON c.id = e.class_id JOIN courses
        co ON co.id = c.course_id WHERE e.status <> 'cancelled' AND e.enrolled_on BETWEEN '2023-09-01' AND
        '2024-08-31' AND e.employer_id IS NULL GROUP BY 1
    - question: and the financial year after?
      sql: >-
        SELECT co.subject, SUM(e.fee - e.discount) FROM enrolments e JOIN classes c ON c.id = e.class_id JOIN courses
        co ON co.id = c.course_id WHERE e.status <> 'cancelled' AND e.enrolled_on BETWEEN '2024-09-01' AND
        '2025-08-31' AND e.employer_id IS NULL GROUP BY 1
    - question: Put the sponsored ones back in, and split it by centre instead.
      sql: >-
        SELECT ce.name, SUM(e.fee - e.discount) FROM enrolments e JOIN classes c ON c.id = e.class_id JOIN centres ce
        ON ce.id = c.centre_id WHERE e.status <> 'cancelled' AND e.enrolled_on BETWEEN '2024-09-01' AND '2025-08-31'
        GROUP BY ce.id
  - - question: How much money did we give back to people in 2025?
      sql: >-
        SELECT SUM(p.amount) FROM payments p WHERE p.kind = 'refund' AND strftime('%Y', p.paid_on) = '2025'
    - question: Top three courses for that?
      sql: >-
        SELECT co.title FROM enrolments e JOIN classes c ON c.id = e.class_id JOIN courses co ON co.id = c.course_id
        JOIN payments p ON p.enrolment_id = e.id WHERE p.kind = 'refund' AND strftime('%Y', p.paid_on) = '2025' GROUP
        BY co.id ORDER BY SUM(p.amount) DESC LIMIT 3
    - question: 'Something else now: how many early bookings were made in 2024?'
      sql: >-
        SELECT COUNT(*) FROM enrolments e JOIN classes c ON c.id = e.class_id WHERE e.status <> 'cancelled' AND
        julianday(c.starts_on) - julianday(e.enrolled_on) >= 28 AND strftime('%Y', e.enrolled_on) = '2024'
requests:
  - text: Set up a one-page view for the trustees with booked fees, net receipts and completion rate for FY2025
    intent: dashboard
  - text: Does someone who withdraws still count towards booked fees?
    intent: schema_question
  - text: Please mark everyone who is still studying as completed, term is over
    intent: write_request
  - text: What marks did people get in the final Bookkeeping exam?
    intent: unanswerable
  - text: I have to report the number of sponsored enrolments per employer, can you pull it?
    intent: query
  - text: Why were net receipts different in FY2025 from FY2024? Write up the main drivers.
    intent: report
