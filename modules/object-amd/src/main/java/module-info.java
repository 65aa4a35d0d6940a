/** AMD code objects and offload bundles. */
module dev.kiln.object.amd {}
