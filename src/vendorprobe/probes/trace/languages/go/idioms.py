"""The words of Go's own library."""

from vendorprobe.probes.trace.languages.interface import Idioms, words

PLAIN = """string bool byte rune int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64
    error"""

IDIOMS = Idioms(
    builtins=words(f"{PLAIN} any comparable len cap copy close panic recover print println min max clear"),
    standard=words(
        """builtins bufio bytes cmp container/heap container/list context crypto/rand crypto/sha256 encoding/binary
        encoding/hex encoding/json errors fmt io log log/slog maps math math/rand net/url path path/filepath reflect
        regexp runtime slices sort strconv strings sync sync/atomic time unicode unicode/utf8"""
    ),
    vague_types=words("any comparable HandlerFunc Handler"),
    plain_types=words(f"{PLAIN} Time Duration"),
    wrapper_types=words("Pointer"),
    collection_types=words("Map Builder"),
    # By custom, that of an interface or a writer ends in "er".
    open_endings=("Stmt", "Statement", "er"),
    channels=frozenset(),
    passing=words("Sprintf Sprint TrimSpace Replace ReplaceAll Join string HandlerFunc Rebind"),
    collecting=words("Clone Values Collect Sorted"),
    same=words("Load String"),
    copies=frozenset(),
    element=words("Load LoadOrStore LoadAndDelete"),
    elements=frozenset(),
    pairs=frozenset(),
    adds=words("append Store LoadOrStore PushBack PushFront WriteString"),
    removes=words("delete Delete LoadAndDelete Clear"),
    sends=words("<-"),
    receives=words("->"),
    spawns=words("AfterFunc Go AddFunc"),
    exports_capitals=True,
    ranges_over_functions=True,
    everyday=words(
        """Error String Close Lock Unlock RLock RUnlock Add Done Wait Load Store Len Err Next Scan Read Write Get Set
        Range Delete Reset Stop Info Warn Debug"""
    ),
    opaque=words("MethodByName"),
)
