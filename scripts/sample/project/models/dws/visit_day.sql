/*---
key: [day]
slice: [day]
inputs:
  dwd.visits: ["cast(visited_at as date)"]
---*/
select cast(visited_at as date) as day, count(*) as visits
from dwd.visits
group by 1
