package dev.chandler.api;

/** What becomes of the cloud's resource when its object is deleted. Spelled as in manifests. */
public enum DeletionPolicy {
  Retain,
  Delete
}
