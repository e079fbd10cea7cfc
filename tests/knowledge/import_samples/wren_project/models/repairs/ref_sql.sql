SELECT id FROM main.repairs WHERE reported >= '2025-01-01'
