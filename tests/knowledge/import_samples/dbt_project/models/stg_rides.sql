select * from {{ source('app', 'log') }}
