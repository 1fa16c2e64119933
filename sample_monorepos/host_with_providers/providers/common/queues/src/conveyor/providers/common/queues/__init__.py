from conveyor.tasks import Task


class Publish(Task):
    def run(self) -> str:
        return "publish done"
