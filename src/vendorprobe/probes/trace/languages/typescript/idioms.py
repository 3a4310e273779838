"""The words of JavaScript's own library."""

from vendorprobe.probes.trace.languages.interface import Idioms, words

IDIOMS = Idioms(
    builtins=words(
        """Array Boolean Buffer Date Error TypeError RangeError JSON Map Math Number Object Promise Proxy Reflect RegExp
        Set String Symbol URL URLSearchParams WeakMap WeakSet BigInt Intl Float32Array Float64Array Uint8Array console
        process fetch setTimeout setInterval setImmediate clearTimeout clearInterval queueMicrotask parseInt parseFloat
        isNaN isFinite encodeURIComponent decodeURIComponent structuredClone AbortController AbortSignal TextEncoder
        TextDecoder Request Response Headers crypto performance eval Function localStorage sessionStorage navigator
        WebSocket XMLHttpRequest EventSource Bun Deno Record Partial Readonly ReadonlyArray Required Pick Omit atob btoa
        KVNamespace R2Bucket"""
    ),
    standard=words("builtins assert buffer crypto events os path perf_hooks process readline stream url util zlib"),
    vague_types=words("any unknown object Object Function ReturnType InstanceType Parameters Extract Exclude"),
    plain_types=words("string number boolean bigint void never Date RegExp Buffer Float32Array Uint8Array Error"),
    wrapper_types=words("Promise PromiseLike Partial Readonly Required NonNullable Awaited Pick Omit"),
    collection_types=words(
        """Array ReadonlyArray Map ReadonlyMap Set ReadonlySet WeakMap Record Iterable AsyncIterable IterableIterator
        Generator AsyncGenerator"""
    ),
    channels=frozenset(),
    passing=words("resolve freeze seal assign promisify String all Proxy debounce throttle memoize once"),
    collecting=words("from fromEntries values Map Set WeakMap Array race"),
    pairing=words("entries"),
    same=words("trim trimStart trimEnd replace replaceAll toString toLowerCase toUpperCase catch finally bind join"),
    copies=frozenset(),
    element=words("get find findLast at pop shift"),
    elements=words("values filter slice splice sort toSorted reverse concat flat"),
    pairs=words("entries"),
    mapping=words("map flatMap then"),
    adds=words("push unshift add set"),
    removes=words("pop shift splice delete clear"),
    sends=frozenset(),
    receives=frozenset(),
    spawns=words("setTimeout setInterval setImmediate queueMicrotask nextTick schedule scheduleJob waitUntil on once"),
    tasks=words("waitUntil"),
    forwards=words("map forEach then setTimeout setImmediate"),
    everyday=words(
        """get set add has delete clear push pop shift unshift slice splice concat map filter reduce forEach find
        findIndex some every sort reverse join split trim replace includes indexOf keys values entries match test exec
        search toString toLowerCase toUpperCase startsWith endsWith then catch finally json text log info warn error
        debug parse stringify flat flatMap at bind call apply close end on emit update digest send status write"""
    ),
    implied={"attr": ()},
    opaque=words("eval Function"),
)
