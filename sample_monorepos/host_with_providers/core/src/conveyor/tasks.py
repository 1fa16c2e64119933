class Task:
    def run(self) -> str:
        raise NotImplementedError
