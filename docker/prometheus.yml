global:
  scrape_interval: 15s
scrape_configs:
  - job_name: glitchwatch
    dns_sd_configs:
      - names: [replica]
        type: A
        port: 9464
