package dev.chandler.tofu.source;

import static com.google.common.io.Files.simplifyPath;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.lib.BlobBasedConfig;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.RepositoryCache;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.FS;

/**
 * One commit of a repository. It is read with JGit and never checked out, so that none of the
 * repository's hooks or filters run.
 */
public record GitCommit(String url, String id, Optional<RepositoryLogin> login) {
  /** The accepted URLs. They cannot hold a password, which would show in every message. */
  public static final Pattern URL =
      Pattern.compile("(https?://[A-Za-z0-9.-]+(:\\d{1,5})?|file://)/[\\w.~%+/-]+");

  /**
   * Copies the commit's files into the tree, with its Git submodules at the commits that it
   * records.
   */
  void copyTo(FileTree tree, String prefix) throws IOException {
    try (var repository =
            isLocal() ? openLocal() : new GitFetch(url, login, FileTree.MAX_BYTES).commit(id);
        var walk = new TreeWalk(repository)) {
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
   * Opens a local repository in place, since JGit's local transport prints its failures to standard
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

  private RevCommit commit(Repository repository) throws IOException {
    var wanted = ObjectId.fromString(id);
    try {
      if (repository.getObjectDatabase().has(wanted)) {
        return repository.parseCommit(wanted);
      }
    } catch (IncorrectObjectTypeException notACommit) {
      // An id that is not a commit is reported as a missing commit.
    }
    throw ModuleSources.unavailable(
        url
            + " has no commit "
            + id
            + (isLocal() ? "" : " within " + GitFetch.SEARCH_DEPTH + " commits of a branch or tag"),
        "Push it, tag it, or name another.");
  }

  /**
   * Locates a Git submodule's commit. The login is never sent to another host, and only a local
   * repository may have a local submodule.
   */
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
