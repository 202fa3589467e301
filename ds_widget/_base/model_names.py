"""Tells from a worker's name alone whether it is a model's."""

import re
from functools import lru_cache

# Nobody is called any of these, so they count wherever they stand in a name.
_ONLY_MODELS = (
    "gpt|chatgpt|instructgpt|llm|vllm|qwen|qwq|deepseek|mixtral|ministral|codestral|pixtral"
    "|codellama|tinyllama|codegemma|ollama|chatglm|internlm|smollm|nemotron|dbrx|wizardlm"
    "|openhermes|distilbert|deberta|setfit"
)
# These could be a surname, a nickname or an employer, but not with no other name beside them.
_MODELS_ALONE = (
    "llama|gemini|mistral|grok|sonnet|haiku|opus|openai|anthropic|cohere|copilot|model|classifier"
)
# First names, which head a model's column more often than a person's, as in `claude_label`.
_MODELS_IN_A_HEADING = "claude|ai"
# Names and words that need a version, as in `gemma-2`.
_MODELS_WITH_A_VERSION = (
    "gemma|phi|kimi|glm|olmo|falcon|vicuna|zephyr|granite|jamba|palm|flan|davinci|magistral"
)
# These need a size or an edition, since `yi2` or `bert_1` is as likely to be a login.
_MODELS_WITH_AN_EDITION = "yi|bert|roberta|bart|ernie|nova|titan|command|hermes|aya|o1|o3|o4"

_EDITION = (
    r"(?:\d+x)?\d{1,3}b|mini|nano|micro|lite|small|medium|base|large|xl|xxl|pro|flash|turbo|ultra"
    "|instant|instruct|chat|preview|latest|thinking|sonnet|haiku|opus|k2|t5|r plus|r7b"
)
_VERSION = r"v?\d[on]?|00\d"  # one digit, since `gemma92` has a year of birth
_HEADING = (
    "label|labels|answer|answers|annotation|annotations|pred|preds|prediction|predictions|predicted"
    "|output|response|result|guess|vote|verdict|judge|judgment|judgement|decision|choice|rating"
    "|score|grade|stars|class|classification|category|tag|tags|sentiment|topic|intent|stance"
    "|emotion|toxicity|relevance|spam|zero|few|shot|zeroshot|fewshot|cot|prompt|run|api|bot|model"
    r"|ai|v\d+"
)
_FILLER = r"meta|google|azure|by|from|the|my|old|new|[a-z]|\d"
_BY_HAND = re.compile(r"\b(?:human|person|manual|checked|corrected|reviewed|verified)\b")
_ADDRESS = re.compile(r"\w@[\w.-]+\.[a-z]{2,}\b")


def _then(families: str, endings: str) -> str:
    return rf"\b(?:{families}) ?(?:{endings})(?:{_EDITION}|{_HEADING})*\b"


_NAMED = f"{_MODELS_ALONE}|{_MODELS_IN_A_HEADING}|{_MODELS_WITH_A_VERSION}"
_BESIDE = f"(?:{_HEADING}|{_EDITION}|{_FILLER})"
_MODEL = re.compile(
    "|".join(
        [
            _then(_ONLY_MODELS, r"\d{0,3}[a-z]?"),
            _then(_NAMED, f"{_VERSION}|{_EDITION}"),
            _then(_MODELS_WITH_AN_EDITION, rf"(?:\d )*(?:{_EDITION})"),
            rf"^(?:{_BESIDE} )*(?:{_MODELS_ALONE})(?: ?(?:{_HEADING}))?(?: {_BESIDE})*$",
            rf"^(?:{_MODELS_IN_A_HEADING}|o[13]) ?(?:{_HEADING})(?: {_BESIDE})*$",
            rf"^(?:{_HEADING}) (?:by |from )?(?:{_MODELS_IN_A_HEADING})$",
            r"^(?:\w+ )*[a-z]{4,} (?:7|8|13|14|32|34|65|70|72|120|175|405)b\b",  # a model's size
            r"\b(?:openai|azure) o\d\b|^o[134] 20\d\d |^(?:cohere )?command [ra]\b",
        ]
    )
)
_PROVIDER = re.compile(r"(?:openai|anthropic|mistralai|cohere|x-?ai|groq|bedrock|openrouter)[/:]\w")
_LONGEST = 200


def names_a_model(name: object) -> bool:
    """Whether a worker's or a column's name is plainly a model's.

    `gpt-4o`, `qwen2.5:7b` and `claude_sentiment` are. `Claude`, `gemma92` and any address are not.
    """
    return isinstance(name, str) and len(name) <= _LONGEST and _is_a_models(name)


@lru_cache(maxsize=4096)  # it is asked at every answer
def _is_a_models(name: str) -> bool:
    text = name.strip().casefold()
    words = " ".join(re.findall(r"[^\W_]+", text))
    if _ADDRESS.search(text) or _BY_HAND.search(words):
        return False
    # In capitals, O1 and O3 are observers.
    return name in ("o1", "o3") or bool(_PROVIDER.match(text) or _MODEL.search(words))


def may_name_a_model(name: object) -> bool:
    """Whether a name is both a model's and a person's, as `claude` in small letters is."""
    return name in ("claude", "gemma")
