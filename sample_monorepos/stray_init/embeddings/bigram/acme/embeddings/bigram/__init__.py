from acme.core import Embedding


class BigramEmbedding(Embedding):
    def embed(self, text: str) -> list[float]:
        return [float(text.count(pair)) for pair in ("th", "he", "in")]
