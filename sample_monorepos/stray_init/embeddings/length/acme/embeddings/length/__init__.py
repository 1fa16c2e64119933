from acme.core import Embedding


class LengthEmbedding(Embedding):
    def embed(self, text: str) -> list[float]:
        return [float(len(word)) for word in text.split()]
