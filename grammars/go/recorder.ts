// The declarations that a traced Go file gets. They need Go 1.18, for the generic function that hands a value on.
import { type Allowance, MARK, TRACE_VARIABLE } from "../../src/passes/probes.js";
import { LONGEST, SMALL } from "../shared/probes.js";

/** `$` stands for the recorder's name. Types with methods have no literal, so no code of the program runs here. */
const recording = ({ samples, bytes }: Allowance): string => String.raw`
import ($fmt "fmt"; $os "os"; $reflect "reflect"; $strings "strings"; $sync "sync")
var $lock $sync.Mutex
var $file *$os.File
var $room, $hits, $samples, $shown = ${bytes}, map[int]int{}, map[int]int{}, map[int]string{}
func $report(id int, text string) {
	if $file == nil {
		if $file, _ = $os.OpenFile($os.Getenv("${TRACE_VARIABLE}"), $os.O_WRONLY|$os.O_APPEND|$os.O_CREATE, 0o600); $file == nil { $file = $os.Stderr }
		$fmt.Fprintf($file, "${MARK}:%d\n", $os.Getpid())
	}
	written, _ := $fmt.Fprintf($file, "${MARK}%d%s\n", id, text)
	$room -= written
}
func $spell(value interface{}) string {
	kind, seen := $fmt.Sprintf("%T", value), $reflect.ValueOf(value)
	if $strings.ContainsAny(kind, ".*({< ") { return "?" }
	text := ""
	switch seen.Kind() {
	case $reflect.Int, $reflect.Bool: return $fmt.Sprint(value)
	case $reflect.String: if seen.Len() <= ${LONGEST.string} { return $fmt.Sprintf("%+q", value) }
	case $reflect.Slice, $reflect.Array, $reflect.Map: if seen.Len() <= ${SMALL.items} { text = $fmt.Sprintf("%#v", value) }
	default: text = $fmt.Sprintf("%T(%v)", value, value)
	}
	if text == "" || $strings.Count(text, "") > ${LONGEST.collection} || $strings.IndexFunc(text, func(unit rune) bool { return unit > 126 }) >= 0 { return "?" }
	return text
}
func $hit(id int) {
	$lock.Lock()
	defer $lock.Unlock()
	$hits[id]++
	if count := $hits[id]; count == 1 || $room > 0 && count&(count-1) == 0 { $report(id, "") }
}
func $give[Value interface{}](id int, value Value) Value {
	$lock.Lock()
	defer $lock.Unlock()
	if $room <= 0 || $samples[id] >= ${samples} { return value }
	$samples[id]++
	if text := $spell(value); text != $shown[id] { $shown[id] = text; $report(id, " "+text) }
	return value
}`;

export const recorderOf = (name: string, allowance: Allowance): string => recording(allowance).replaceAll("$", name);
