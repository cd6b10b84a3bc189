// The module that a traced Rust file ends with. A bound on a value's type could change what the compiler infers, so
// the recorder has none, and tells what a value is by the name of its type.
import { type Allowance, MARK, TRACE_VARIABLE } from "../../src/passes/probes.js";
import { LONGEST, SMALL } from "../shared/probes.js";

const SPELLER = String.raw`
  macro_rules! plain { ($name:expr, $($kind:ty),*) => { $(if $name == stringify!($kind) { return Some((::std::mem::size_of::<$kind>(), |at| {
    let text = format!("{:?}", unsafe { *(at as *const $kind) });
    let isWide = text.parse::<f64>().map_or(false, |number| number.abs() > 2147483647.0);
    if isWide { text + stringify!($kind) } else { text }
  })); })* } }
  fn quoted(text: &str) -> String { if text.len() > ${LONGEST.string} { "\0".into() } else { format!("\"{}\"", text.escape_default()) } }
  fn scalar(name: &str) -> Option<(usize, fn(*const u8) -> String)> {
    plain!(name, bool, char, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
    match name {
      "&str" => Some((::std::mem::size_of::<&str>(), |at| quoted(unsafe { *(at as *const &str) }))),
      "alloc::string::String" => Some((::std::mem::size_of::<String>(), |at| quoted(unsafe { &*(at as *const String) }) + ".to_string()")),
      _ => None,
    }
  }
  fn items(name: &str, at: *const u8, length: usize) -> Option<String> {
    let (size, spell) = scalar(name).filter(|_| length <= ${SMALL.items})?;
    let spelled: Vec<String> = (0..length).map(|index| spell(at.wrapping_add(index * size))).collect();
    Some(format!("[{}]", spelled.join(", "))).filter(|text| text.len() <= ${LONGEST.collection})
  }
  unsafe fn spell(name: &str, at: *const u8) -> Option<String> {
    if let Some((_, spell)) = scalar(name) { return Some(spell(at)); }
    if let Some(item) = name.strip_prefix("alloc::vec::Vec<").and_then(|rest| rest.strip_suffix('>')) {
      let list = &*(at as *const Vec<u8>);
      return Some(format!("vec!{}", items(item, list.as_ptr(), list.len())?));
    }
    if let Some((item, length)) = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.rsplit_once("; ")) {
      return items(item, at, length.parse().ok()?);
    }
    let target = name.strip_prefix('&')?;
    let (borrow, target) = target.strip_prefix("mut ").map_or(("&", target), |target| ("&mut ", target));
    let text = match target.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|item| !item.contains(';')) {
      Some(item) => { let list = *(at as *const &[u8]); items(item, list.as_ptr(), list.len())? }
      None => spell(target, *(at as *const *const u8))?,
    };
    Some(format!("({}{})", borrow, text))
  }`;

export const recorderOf = (name: string, { probes, samples, bytes }: Allowance): string => String.raw`
#[allow(warnings, unsafe_code)]
mod ${name} {
  use ::std::io::Write;
  struct State { file: Box<dyn Write>, room: isize, probes: Vec<(u64, usize, String)> }
  impl State {
    fn report(&mut self, event: String) {
      self.room -= event.len() as isize + ${MARK.length + 1};
      self.file.write_all(format!("${MARK}{}\n", event).as_bytes());
    }
  }
  thread_local!(static STATE: ::std::cell::RefCell<State> = {
    let file = ::std::env::var("${TRACE_VARIABLE}").ok().and_then(|path| ::std::fs::OpenOptions::new().append(true).create(true).open(path).ok());
    let file = file.map_or(Box::new(::std::io::stderr()) as Box<dyn Write>, |file| Box::new(file));
    let mut state = State { file, room: ${bytes}, probes: vec![Default::default(); ${probes}] };
    state.report(format!(":{}", ::std::process::id()));
    state.into()
  });
  fn with(work: impl FnOnce(&mut State)) { STATE.try_with(|state| state.try_borrow_mut().map(|mut state| work(&mut state)).is_ok()); }
  ${SPELLER}
  pub fn hit(id: usize) {
    with(|state| {
      state.probes[id].0 += 1;
      let count = state.probes[id].0;
      if count == 1 || state.room > 0 && count.is_power_of_two() { state.report(id.to_string()); }
    })
  }
  pub fn see<Value: ?Sized>(id: usize, value: &Value) {
    with(|state| {
      if state.room <= 0 || state.probes[id].1 >= ${samples} { return; }
      state.probes[id].1 += 1;
      let spelled = unsafe { spell(::std::any::type_name::<Value>(), value as *const Value as *const u8) };
      let text = spelled.filter(|text| text.bytes().all(|unit| (32..127).contains(&unit))).unwrap_or("?".into());
      if text != state.probes[id].2 { state.report(format!("{} {}", id, text)); state.probes[id].2 = text; }
    })
  }
  pub fn give<Value>(id: usize, value: Value) -> Value { see(id, &value); value }
}`;
