import sqlite3
import json
from contextlib import closing


class Column:
    def __init__(self, kind, default=None):
        self.kind = kind
        self.default = default


class Model:
    tables = {}

    def __init_subclass__(cls, **options):
        cls.table = options.get("table") or cls.__name__.lower()
        cls.columns = {name: value for name, value in vars(cls).items() if isinstance(value, Column)}
        Model.tables[cls.table] = cls

    def __init__(self, **values):
        for name, column in self.columns.items():
            self.__dict__[name] = values.get(name, column.default)

    def before_save(self):
        pass


class User(Model, table="users"):
    name = Column("text")
    tags = Column("json", ())

    def before_save(self):
        self.name = self.name.lower()


class Post(Model):
    author = Column("text")
    score = Column("int", 0)


ENCODERS = {"json": json.dumps}
DECODERS = {"json": json.loads}


class Session:
    def __init__(self):
        self.db = sqlite3.connect(":memory:")
        self.dirty = []
        for table, model in Model.tables.items():
            self.db.execute(f"create table {table} ({', '.join(model.columns)})")

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        if kind is None:
            self.flush()
        return False

    def add(self, *rows):
        self.dirty.extend(rows)

    def flush(self):
        while self.dirty:
            row = self.dirty.pop(0)
            row.before_save()
            values = [ENCODERS.get(column.kind, lambda same: same)(getattr(row, name)) for name, column in row.columns.items()]
            self.db.execute(f"insert into {row.table} values ({','.join('?' * len(values))})", values)

    def query(self, model):
        return Query(self.db, model)


class Query:
    def __init__(self, db, model, filters=()):
        self.db, self.model, self.filters = db, model, filters

    def where(self, clause, value):
        return Query(self.db, self.model, self.filters + ((clause, value),))

    def __iter__(self):
        sql = "select * from " + self.model.table
        if self.filters:
            sql += " where " + " and ".join(clause for clause, _ in self.filters)
        with closing(self.db.execute(sql, [value for _, value in self.filters])) as cursor:
            yield from map(self._build, cursor.fetchall())

    def _build(self, record):
        pairs = zip(self.model.columns.items(), record)
        return self.model(**{name: DECODERS[column.kind](value) if column.kind in DECODERS else value for (name, column), value in pairs})


def leaders(session, least):
    board = {}
    for user in session.query(User):
        if "bot" not in user.tags:
            posts = session.query(Post).where("author = ?", user.name).where("score >= ?", least)
            board[user.name] = sum(post.score for post in posts)
    return board


# The test.
def test_leaders():
    with Session() as session:
        session.add(User(name="Ada"), User(name="R2", tags=["bot"]))
        session.add(Post(author="ada", score=5), Post(author="ada", score=1), Post(author="ada", score=3))
    assert leaders(session, 2) == {"ada": 8}


test_leaders()
