name: bikes
version: "1.0"
profile: bikes
flags:
  send_anonymous_usage_stats: false
