"""How a kind of question asks an LLM, and reads its reply."""


class ReplyFormat:
    """Words the instruction and the schema, and reads the reply."""
