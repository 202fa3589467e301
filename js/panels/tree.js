// The kernel sends a tree, never HTML, so whatever users wrote can only become text.

/** @typedef {string | [tag: string, attributes: Record<string, string>, children: Tree[]]} Tree */

/**
 * Make the children of `parent` match `trees`, keeping the elements that are there. Replacing
 * them at each redraw would drop the focus, and any click that was half made.
 * @param {Element} parent
 * @param {Tree[]} trees
 */
export function patch(parent, trees) {
  trees.forEach((tree, position) => {
    let node = parent.childNodes[position];
    const name = typeof tree === "string" ? "#text" : tree[0];
    if (node?.nodeName.toLowerCase() !== name) {
      const fresh = name === "#text" ? document.createTextNode("") : document.createElement(name);
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
      node = fresh;
    }
    if (typeof tree === "string") {
      if (node.nodeValue !== tree) node.nodeValue = tree;
    } else if (node instanceof Element) {
      setAttributes(node, tree[1]);
      patch(node, tree[2]);
    }
  });
  while (parent.childNodes.length > trees.length) parent.lastChild?.remove();
}

/**
 * @param {Element} element
 * @param {Record<string, string>} attributes
 */
function setAttributes(element, attributes) {
  for (const name of element.getAttributeNames()) {
    if (!(name in attributes)) element.removeAttribute(name);
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}
