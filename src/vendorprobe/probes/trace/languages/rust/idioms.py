"""The words of Rust's own library."""

from vendorprobe.probes.trace.languages.interface import Idioms, words

PLAIN = "String str bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64"
MARKERS = "Send Sync Sized Clone Copy Default Debug Unpin"
WRAPPERS = """Option Result Box Arc Rc Weak Mutex RwLock RefCell Cell Cow Pin MutexGuard RwLockReadGuard
    RwLockWriteGuard Ref RefMut OnceCell OnceLock Lazy LazyLock ArcSwap State Extension Data Json Into AsRef Future
    BoxFuture BufWriter LineWriter"""

IDIOMS = Idioms(
    builtins=words(
        f"""{PLAIN} {MARKERS} Option Result Box Vec Some None Ok Err drop Into From AsRef Iterator IntoIterator Fn FnMut
        FnOnce ToString format! vec! println! eprintln! print! panic! assert! assert_eq! debug_assert! write! writeln!
        matches! unreachable! todo! unimplemented! concat! env! cfg! include_str!"""
    ),
    standard=words("builtins std core alloc"),
    vague_types=words("Fn FnMut FnOnce Any"),
    plain_types=words(f"{PLAIN} Duration Instant DateTime Uuid"),
    wrapper_types=words(WRAPPERS),
    collection_types=words(
        "Vec VecDeque HashMap BTreeMap HashSet BTreeSet DashMap DashSet IndexMap BinaryHeap Iterator IntoIterator"
    ),
    channels=words(
        """channel sync_channel unbounded_channel unbounded bounded Sender SyncSender UnboundedSender Receiver
        UnboundedReceiver"""
    ),
    channel_libraries=words("tokio futures crossbeam crossbeam_channel flume async_channel async_std"),
    passing=words("Some Ok clone format! concat! take replace pin from formatdoc! indoc! timeout block_on"),
    collecting=frozenset(),
    reviving=words("from_str from_slice from_value join_next"),
    same=words(
        """unwrap expect unwrap_or unwrap_or_else unwrap_or_default ok ok_or ok_or_else map_err context with_context
        lock try_lock read write try_read try_write blocking_lock blocking_read blocking_write borrow borrow_mut as_ref
        as_mut as_deref as_deref_mut as_str as_slice into to_string trim take upgrade deref into_inner load get_or_init
        get_or_try_init transpose or_else or inspect_err value value_mut or_insert or_insert_with or_default and_modify
        replace join get get_mut get_ref filter flatten"""
    ),
    copies=words("clone cloned copied to_owned to_vec"),
    element=words(
        "get get_mut first last first_mut last_mut next find pop pop_front pop_back remove entry max_by min_by"
    ),
    elements=words(
        """iter iter_mut into_iter values values_mut into_values par_iter par_iter_mut drain filter take skip rev
        collect chain peekable take_while split_off flatten"""
    ),
    pairs=words("enumerate zip"),
    mapping=words("map filter_map flat_map and_then map_or map_or_else then"),
    adds=words("push push_back push_front insert entry push_str"),
    extends=words("extend extend_from_slice append"),
    removes=words("pop pop_front pop_back remove clear drain retain truncate"),
    sends=words("send try_send blocking_send send_async"),
    receives=words("recv try_recv recv_timeout blocking_recv recv_async recv_many iter try_iter next"),
    spawns=words("spawn spawn_blocking spawn_local"),
    tasks=words("spawn spawn_local"),
    forwards=words("map for_each try_for_each and_then spawn spawn_blocking"),
    implied={"record": ("drop",), "each": ("next",)},
    everyday=words(
        """new default from into clone len is_empty iter iter_mut into_iter map filter collect get get_mut insert remove
        push pop contains contains_key to_string as_str as_ref unwrap expect ok lock read write next find take keys
        values extend clear join split trim parse min max cmp partial_cmp fmt count first last send load store entry
        sum any all as_bytes with_capacity drain"""
    ),
)
