import { expect, test } from "vitest";
import { layout } from "../../../src/passes/layout.js";
import { draftOf } from "../../support/drafts.js";

const WRITTEN = `namespace std {
  template <class... T, int N = 1> struct a : b<T>..., c {
    a(int x) : m(x), n{} {}
    operator b<>() const & noexcept;
    using t = typename d<T...>::template e<int>;
    ~a() = default;
    int m{1};
  };
}
auto f(const auto &a, auto &&...b) -> decltype(a) {
  for (auto &[x, y] : v) co_await z;
  return [&, i = 1]<class U>(U) mutable {
    return (b + ...);
  }(static_cast<int>(new T(1)));
}
`;

test("C++ is laid out as it is written", async () => {
  const draft = await draftOf("cpp", WRITTEN.match(/\w+|\.\.\.|::|->|&&|\S/g).join("  "));
  expect(draft.print(layout(draft))[0].text).toBe(WRITTEN);
});
