from conveyor.tasks import Task


class Upload(Task):
    def run(self) -> str:
        return "upload done"
