"""`LLM`: a ready-made worker for any server that speaks OpenAI's protocol."""
