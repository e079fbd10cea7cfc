select * from {{ ref('stg_rides') }}
