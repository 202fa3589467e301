// By default one module's id depends on the folder, so two clones would build different bytes.
module.exports = { optimization: { moduleIds: "natural" } };
