// What C++ adds to C's recorder. A value passes a comma, which is overloaded for numbers and for containers of them. For
// any other type the language's own comma applies, and that changes neither the type nor whether it is an lvalue.
import { GIVE } from "../c/recorder.js";
import { LONGEST, SMALL } from "../shared/probes.js";

const NUMBERS = {
  [GIVE.integer]:
    "bool,char,signed char,unsigned char,short,unsigned short,int,unsigned,long,unsigned long,long long,unsigned long long",
  [GIVE.real]: "float,double",
};

/** The type's name is read from what gcc and clang call a function that has it as its argument. */
const CONTAINERS = String.raw`
template <class T> static const char *coppice_signature() { return __PRETTY_FUNCTION__; }
template <class T> static void coppice_spell(const T &items) {
  const char *name = __builtin_strstr(coppice_signature<T>(), "= std::");
  bool isText = name && __builtin_strstr(name, "basic_string<char>") != 0;
  if (!name || items.size() > (isText ? ${LONGEST.collection} : ${SMALL.items})) return (void)coppice_fprintf(coppice_file, " ?");
  if (isText) coppice_fprintf(coppice_file, " std::string(\"");
  else coppice_fprintf(coppice_file, "%.*s{", (int)__builtin_strlen(name) - 2, name + 1);
  const char *comma = "";
  for (typename T::const_iterator at = items.begin(); at != items.end(); ++at, comma = ", ") {
    int unit = (unsigned char)*at;
    if (isText) coppice_fprintf(coppice_file, unit < 32 || unit > 126 || unit == 34 || unit == 92 ? "\\%03o" : "%c", unit);
    else coppice_fprintf(coppice_file, "%s%.19Lg", comma, (long double)*at);
  }
  coppice_fprintf(coppice_file, isText ? "\")" : "}");
}
template <class T, class = typename T::allocator_type, class = typename T::const_iterator,
          class = decltype(&coppice_number<typename T::value_type>::give)>
static T &operator,(coppice_tap tap, T &items) {
  unsigned long key = items.size(), left = ${LONGEST.collection};
  for (typename T::const_iterator at = items.begin(); at != items.end() && left--; ++at) key = 31 * key + (long long)*at;
  if (coppice_begins_value(tap.id, key)) coppice_spell(items), coppice_end(${LONGEST.collection});
  return items;
}`;

export const TAP = `#ifndef COPPICE_TAP
#define COPPICE_TAP
struct coppice_tap { int id; };
template <class T> struct coppice_number {};
template <class T> struct coppice_number<T &> : coppice_number<T> {};
template <class T> struct coppice_number<const T> : coppice_number<T> {};
${Object.entries(NUMBERS)
  .flatMap(([give, types]) =>
    types
      .split(",")
      .map(
        (type) =>
          `template <> struct coppice_number<${type}> { static void give(int id, ${type} value) { ${give}(id, value); } };`,
      ),
  )
  .join("\n")}
template <class T, class = decltype(&coppice_number<T>::give)>
static T operator,(coppice_tap tap, T &&value) { coppice_number<T>::give(tap.id, value); return static_cast<T &&>(value); }${CONTAINERS}
#endif
`;
