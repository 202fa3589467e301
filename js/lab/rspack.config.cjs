// The default ids are hashes of paths, so the build would depend on where the clone lies.
module.exports = { optimization: { moduleIds: "natural", chunkIds: "natural" } };
