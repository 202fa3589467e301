import random
import string

from ds_widget._base.model_names import names_a_model

MODELS = """gpt-4o GPT4 gpt-4o-mini-2024-07-18 gpt35turbo ChatGPT gpt-oss:20b ft:gpt-4o:acme:x1
claude-3-opus claude-sonnet-4-5 Claude3.5 ClaudeSonnet claude-3-5-sonnet@20240620 sonnet haiku-4.5
us.anthropic.claude-3-haiku-20240307-v1:0 llama-3 llama llama3.1:8b
meta-llama/Llama-3.3-70B-Instruct
@cf/meta/llama-2-7b gemini gemini-1.5-pro gemini-flash gemma-2-9b gemma3:4b qwen2.5:7b openai/o3
o3-mini o1-2024-12-17 mistral mistral-large Mixtral-8x7B deepseek-r1 phi-4 grok-2 kimi-k2 Yi-34B
command-r-plus nova-pro flan-t5-xxl text-davinci-003 bert-base-uncased gpt4_label GPT4Label
claude_sentiment label_claude gpt_anything llm llm_v2 my-llm gemini_label mistral_pred model_a
model_prediction ai_label openai galactica-120b"""
PEOPLE = """Claude claude Gemma gemma92 claude1985 claude.martin claude_martin Jean-Claude claude_m
claude.martin@example.org gpt@example.org ann@openai.com gemma_label Phil phi Yi yi2 Bert bert_1
Roberta Ernie Kimi Nova Palmer Llamas llama_lover Ai O1 o2 A3GPT5XK2LLM9 egypt wellman rater_1
worker3 human_label gpt4_corrected annotator ann"""


def test_a_models_name_is_known():
    assert [name for name in [*MODELS.split(), "Claude 3 Opus"] if not names_a_model(name)] == []


def test_a_persons_name_is_not_a_models():
    names = [
        *PEOPLE.split(),
        "Claude Monet",
        "Gabriela Mistral",
        "Gemma B",
        "Ann (OpenAI)",
        "",
        4,
        None,
    ]
    assert list(filter(names_a_model, names)) == []


def test_a_platforms_random_ids_are_not_models():
    draw = random.Random(0)
    letters = string.ascii_uppercase + string.digits
    ids = ["A" + "".join(draw.choices(letters, k=13)) for _ in range(20_000)]
    assert list(filter(names_a_model, ids)) == []
