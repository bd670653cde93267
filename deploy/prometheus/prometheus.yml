global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: waystone
    static_configs:
      - targets: ["world:9777", "standby:9777"]
