SELECT id, plan FROM main.riders
