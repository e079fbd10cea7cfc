from sqlagent.linking.retrieval.plain import PlainSearch


class ThoroughSearch(PlainSearch):
    def __init__(self, catalog, *_):
        super().__init__(catalog)
