package dev.chandler.tofu.source;

import static com.google.common.io.Files.simplifyPath;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.BlobBasedConfig;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.RepositoryCache;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.FS;

/**
 * One commit of a repository, read with JGit and never checked out, so that no hook or filter of it
 * runs.
 */
public record GitCommit(String url, String id, Optional<RepositoryLogin> login) {
  /** The URLs that are read. A password in one would show in every message. */
  public static final Pattern URL =
      Pattern.compile("(https?://[A-Za-z0-9.-]+(:\\d{1,5})?|file://)/[\\w.~%+/-]+");

  private static final Pattern DENIED =
      Pattern.compile(
          "not authorized|Authentication is required|not permitted|authentication not supported");

  /** With its Git submodules, at the commits that it records. */
  void copyTo(FileTree tree, String prefix) throws IOException {
    try (var repository = isLocal() ? openLocal() : inMemory();
        var walk = new TreeWalk(repository)) {
      if (!isLocal()) {
        fetch(repository);
      }
      var commit = commit(repository);
      walk.addTree(commit.getTree());
      walk.setRecursive(true);
      while (walk.next()) {
        var path = prefix + walk.getPathString();
        if (tree.isExcluded(path)) {
          continue;
        }
        if (walk.getFileMode().equals(FileMode.GITLINK)) {
          submodule(repository, commit, walk).copyTo(tree, path + "/");
        } else if (walk.getFileMode().equals(FileMode.SYMLINK)) {
          tree.link(path, new String(repository.open(walk.getObjectId(0)).getBytes(), UTF_8));
        } else {
          try (var content = repository.open(walk.getObjectId(0)).openStream()) {
            tree.add(path, content);
          }
        }
      }
    }
  }

  private boolean isLocal() {
    return url.startsWith("file:");
  }

  /**
   * Read where it is: JGit's transport for local repositories prints its failures to standard
   * error.
   */
  private Repository openLocal() throws IOException {
    try {
      var folder =
          RepositoryCache.FileKey.resolve(new File(new URIish(url).getPath()), FS.DETECTED);
      if (folder == null) {
        throw ModuleSources.denied(url);
      }
      return new RepositoryBuilder().setGitDir(folder).build();
    } catch (URISyntaxException e) {
      throw ModuleSources.denied(url);
    }
  }

  private static Repository inMemory() throws IOException {
    return new InMemoryRepository.Builder()
        .setRepositoryDescription(new DfsRepositoryDescription())
        .setFS(FS.DETECTED)
        .build();
  }

  /** Not every server gives a commit by its id. From the others, all history is fetched. */
  private void fetch(Repository repository) throws IOException {
    try {
      fetch(repository, List.of(new RefSpec(id)), true);
    } catch (TransportException byId) {
      fetch(
          repository,
          List.of(
              new RefSpec("+refs/heads/*:refs/heads/*"), new RefSpec("+refs/tags/*:refs/tags/*")),
          false);
    }
  }

  private RevCommit commit(Repository repository) throws IOException {
    var wanted = ObjectId.fromString(id);
    try {
      if (repository.getObjectDatabase().has(wanted)) {
        return repository.parseCommit(wanted);
      }
    } catch (IncorrectObjectTypeException notACommit) {
      // As good as absent.
    }
    throw ModuleSources.unavailable(url + " has no commit " + id, "Push it, or name another.");
  }

  private void fetch(Repository repository, List<RefSpec> wanted, boolean shallow)
      throws IOException {
    try (var transport = Transport.open(repository, new URIish(url))) {
      transport.setTimeout((int) ModuleSources.TIMEOUT.toSeconds());
      transport.setTagOpt(TagOpt.NO_TAGS);
      transport.setDepth(shallow ? Integer.valueOf(1) : null);
      login.ifPresent(
          it ->
              transport.setCredentialsProvider(
                  new UsernamePasswordCredentialsProvider(it.username(), it.password())));
      transport.fetch(NullProgressMonitor.INSTANCE, wanted);
    } catch (URISyntaxException | NoRemoteRepositoryException e) {
      throw ModuleSources.denied(url);
    } catch (TransportException e) {
      if (DENIED.matcher(String.valueOf(e.getMessage())).find()) {
        throw ModuleSources.denied(url);
      }
      throw e;
    }
  }

  /** The login goes to no other host, and only a local repository may name a local one. */
  private GitCommit submodule(Repository repository, RevCommit commit, TreeWalk at)
      throws IOException {
    var written = submoduleUrl(repository, commit, at.getPathString());
    var own = URI.create(url);
    var origin = own.getScheme() + "://" + Strings.nullToEmpty(own.getRawAuthority());
    var other =
        written.matches("\\.\\.?/.*")
            ? origin + simplifyPath(own.getRawPath() + "/" + written)
            : written;
    var isBeside = other.startsWith(origin + "/");
    if (!URL.matcher(other).matches() || !(isBeside || other.startsWith("https:"))) {
      throw ModuleSources.refused(
          "The Git submodule " + at.getPathString() + " has no URL that can be read",
          "Give it a relative or an https:// URL in .gitmodules.");
    }
    return new GitCommit(other, at.getObjectId(0).name(), login.filter(_ -> isBeside));
  }

  private static String submoduleUrl(Repository repository, RevCommit commit, String path)
      throws IOException {
    try {
      var config = new BlobBasedConfig(null, repository, commit, ".gitmodules");
      return config.getSubsections("submodule").stream()
          .filter(it -> path.equals(config.getString("submodule", it, "path")))
          .map(it -> Strings.nullToEmpty(config.getString("submodule", it, "url")))
          .findFirst()
          .orElse("");
    } catch (ConfigInvalidException | FileNotFoundException e) {
      return "";
    }
  }
}
