select distinct rider_id as id, 'annual' as plan from {{ ref('stg_rides') }}
