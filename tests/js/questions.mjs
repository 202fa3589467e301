/** Return a question with a class for each letter or name, and digits as their keys. */
export function question(names, kind = "classes", name = "label") {
  const classes = [...names].map((name, i) => ({ name, key: `${i + 1}` }));
  return { name, kind, classes };
}
