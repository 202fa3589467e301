"""What cards and dashboards ask of a project: queues, claims, review and queries."""
