package dev.chandler.manifests.document;

import java.util.List;

/** Somewhere that documents come from, such as files or a kustomization. */
public interface DocumentSource {
  /** Returns the documents that could be read, and adds an error for whatever could not. */
  List<Document> documents(List<InputError> errors);
}
