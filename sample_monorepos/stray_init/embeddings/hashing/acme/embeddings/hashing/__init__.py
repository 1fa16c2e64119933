from acme.core import Embedding


class HashingEmbedding(Embedding):
    def embed(self, text: str) -> list[float]:
        return [sum(text.encode()[start::4]) % 256 / 256 for start in range(4)]
