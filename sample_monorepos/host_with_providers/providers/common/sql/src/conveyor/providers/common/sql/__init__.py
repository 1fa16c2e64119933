from conveyor.tasks import Task


class Query(Task):
    def run(self) -> str:
        return "query done"
