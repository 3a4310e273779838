"""The words of Python's own library."""

from vendorprobe.probes.trace.languages.interface import Idioms, words

IDIOMS = Idioms(
    builtins=words(
        """abs all any bool bytearray bytes callable chr classmethod compile dict dir divmod enumerate eval exec filter
        float format frozenset hasattr hash hex id input int isinstance issubclass iter len list locals map max min next
        object open ord pow print property range repr reversed round set slice sorted staticmethod str sum tuple type
        vars zip anext aiter Exception BaseException ValueError TypeError KeyError RuntimeError NotImplementedError
        ImportError AttributeError IndexError OSError TimeoutError ConnectionError PermissionError FileNotFoundError
        AssertionError LookupError StopIteration __name__ __file__ __import__"""
    ),
    # Listed here, since the running Python's own list differs between versions and an answer must not.
    standard=words(
        """builtins abc argparse array ast asyncio atexit base64 bisect calendar collections concurrent configparser
        contextlib contextvars copy csv dataclasses datetime dbm decimal difflib email enum errno fnmatch functools gc
        getpass glob gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json locale logging math
        mimetypes multiprocessing numbers operator os pathlib pickle platform pprint queue random re sched secrets
        select shelve shlex shutil signal socket sqlite3 ssl statistics string struct subprocess sys tarfile tempfile
        textwrap threading time token tomllib traceback types typing typing_extensions unicodedata urllib uuid warnings
        weakref xml zipfile zlib zoneinfo"""
    ),
    vague_types=words("Any object Callable Type type TypeVar ModuleType ParamSpec NewType SimpleNamespace Future Task"),
    plain_types=words("str int float bool bytes Literal LiteralString datetime date timedelta UUID Decimal"),
    wrapper_types=words(
        """Optional Union Annotated Awaitable Coroutine ClassVar Final Mapped Required NotRequired ContextManager
        AsyncContextManager AbstractContextManager AbstractAsyncContextManager ContextVar"""
    ),
    collection_types=words(
        """list List dict Dict set Set frozenset FrozenSet tuple Tuple Sequence Iterable Iterator Mapping MutableMapping
        MutableSequence Collection AsyncIterator AsyncIterable Generator AsyncGenerator defaultdict DefaultDict
        OrderedDict deque Deque Counter WeakValueDictionary"""
    ),
    channels=words("Queue SimpleQueue LifoQueue PriorityQueue JoinableQueue"),
    passing=words("partial dedent cleandoc wait_for shield closing aclosing create_task ensure_future proxy str run"),
    collecting=words(
        """list set frozenset tuple sorted reversed iter filter dict OrderedDict defaultdict deque Counter chain islice
        nlargest nsmallest sample as_completed WeakValueDictionary"""
    ),
    reviving=words("import_string get_model LocalProxy validate_python validate_json groupby"),
    pairing=words("enumerate zip zip_longest"),
    same=words("strip lstrip rstrip format replace encode decode lower upper result"),
    copies=words("copy model_copy"),
    element=words("get pop popleft setdefault get_nowait"),
    elements=words("values copy union difference intersection"),
    pairs=words("items most_common popitem"),
    adds=words("append appendleft add insert setdefault put put_nowait"),
    extends=words("extend update"),
    removes=words("pop popleft popitem remove discard clear"),
    sends=words("put put_nowait"),
    receives=words("get get_nowait"),
    spawns=words(
        """create_task ensure_future Thread Timer Process submit run_in_executor to_thread call_later call_soon add_task
        add_job start_soon run_coroutine_threadsafe register start_new_thread spawn do every apply_async finalize"""
    ),
    tasks=words("create_task ensure_future run_coroutine_threadsafe"),
    forwards=words(
        """to_thread run_in_executor run_in_threadpool run_sync sync_to_async submit add_task call_soon call_later
        start_soon Thread map"""
    ),
    everyday=words(
        """get set add append extend insert update pop remove clear copy items keys values sort index count join split
        strip format replace encode decode lower upper startswith endswith find read write close setdefault discard
        group match search sub isoformat timestamp dict json model_dump to_dict tolist put start run info debug error
        warning exception result acquire release wait cancel done"""
    ),
    runs={"start": "run"},
    implied={
        "attr": (),
        "enter": ("__enter__", "__exit__", "__aenter__", "__aexit__"),
        "each": ("__iter__", "__next__", "__aiter__", "__anext__"),
        "within": ("__contains__",),
        "item": ("__getitem__",),
        "=": ("__setitem__",),
        "+=": ("__setitem__",),
        "del": ("__delitem__",),
    },
    opaque=words("eval exec"),
)
