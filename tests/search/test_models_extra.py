import pytest

from synaptide_adapters.encoders.opening import open_encoder
from synaptide_schema.settings import DEFAULT_MODEL

sentence_transformers = pytest.importorskip("sentence_transformers")

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BILLING = "Invoices are emailed to customers on the first day of each month."


def test_onnx_gives_the_vectors_of_sentence_transformers():
    texts = [BILLING, "parse header links " * 200]
    onnx, torch = open_encoder(DEFAULT_MODEL), open_encoder(MINILM)
    assert (onnx.encode(texts) * torch.encode(texts)).sum(axis=1) == pytest.approx([1, 1], abs=0.03)
    quick, full = onnx.read(BILLING), torch.read(BILLING)
    assert quick.offsets == full.offsets and quick.tokens.shape == full.tokens.shape
    assert quick.vector @ full.vector > 0.97


def test_changing_to_a_model_in_a_folder_embeds_everything_again(make_memory, tmp_path):
    memory = make_memory()
    billing, _ = memory.remember(BILLING), memory.remember("The linter runs before every commit.")
    assert len(memory.settle().items.get(0)) == 384
    model = sentence_transformers.SentenceTransformer(MINILM)
    model[1] = type(model[1])(384, pooling_mode=("mean", "max"))
    model.save(str(tmp_path / "model"), create_model_card=False)

    memory = make_memory(model=str(tmp_path / "model"))
    assert len(memory.settle().items.get(0)) == 768
    assert memory.ids("when do clients get billed?", mode="semantic")[0] == billing


def test_the_cross_encoder_prefers_the_answer_to_the_echo(memory):
    echo = memory.remember("Nobody asked how many people live in Berlin.")
    answer = memory.remember("Berlin has a population of 3.5 million inhabitants.")
    hits = memory.hits("how many people live in Berlin", stages={"cross_encoder": True})
    assert hits[answer]["why"]["points"]["cross_encoder"] > hits[echo]["why"]["points"].get("cross_encoder", 0)
