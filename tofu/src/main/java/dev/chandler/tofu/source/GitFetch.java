package dev.chandler.tofu.source;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.JDKHttpConnection;
import org.eclipse.jgit.transport.http.JDKHttpConnectionFactory;
import org.eclipse.jgit.util.FS;
import org.jspecify.annotations.Nullable;

/** Fetches one commit over HTTP into memory, with as little history as the server allows. */
final class GitFetch {
  /** How far back from each branch and tag to look, if the server gives no commit by its id. */
  static final int SEARCH_DEPTH = 50;

  private static final Pattern DENIED =
      Pattern.compile(
          "not authorized|Authentication is required|not permitted|authentication not supported");

  private final String url;
  private final Optional<RepositoryLogin> login;
  private final int maxBytes;
  private final List<CountingInputStream> replies = new ArrayList<>();

  /** A reply of the server that is longer than {@code maxBytes} ends the fetch. */
  GitFetch(String url, Optional<RepositoryLogin> login, int maxBytes) {
    this.url = url;
    this.login = login;
    this.maxBytes = maxBytes;
  }

  /** Fetches the commit. The returned repository lacks it if the server did not send it. */
  Repository commit(String id) throws IOException {
    try {
      return fetch(List.of(new RefSpec(id)), 1);
    } catch (TransportException notById) {
      return fetch(
          List.of(
              new RefSpec("+refs/heads/*:refs/heads/*"), new RefSpec("+refs/tags/*:refs/tags/*")),
          SEARCH_DEPTH);
    }
  }

  private Repository fetch(List<RefSpec> wanted, int depth) throws IOException {
    var repository =
        new InMemoryRepository.Builder()
            .setRepositoryDescription(new DfsRepositoryDescription())
            .setFS(FS.DETECTED)
            .build();
    try (var transport = (TransportHttp) Transport.open(repository, new URIish(url))) {
      transport.setHttpConnectionFactory(new BoundedConnections());
      transport.setTimeout((int) ModuleSources.TIMEOUT.toSeconds());
      transport.setTagOpt(TagOpt.NO_TAGS);
      transport.setDepth(depth);
      login.ifPresent(
          it ->
              transport.setCredentialsProvider(
                  new UsernamePasswordCredentialsProvider(it.username(), it.password())));
      transport.fetch(NullProgressMonitor.INSTANCE, wanted);
      return repository;
    } catch (URISyntaxException | NoRemoteRepositoryException e) {
      throw ModuleSources.denied(url);
    } catch (TransportException e) {
      if (replies.stream().anyMatch(it -> it.getCount() == maxBytes)) {
        throw ModuleSources.refused(
            url + " sends more than " + (maxBytes >> 20) + " MiB for this commit",
            "Check the commit's id, or publish the module by itself.");
      }
      if (DENIED.matcher(String.valueOf(e.getMessage())).find()) {
        throw ModuleSources.denied(url);
      }
      throw e;
    }
  }

  /** Limits the size of each reply, since JGit has no limit on the size of a fetch. */
  private final class BoundedConnections extends JDKHttpConnectionFactory {
    @Override
    public HttpConnection create(URL address, @Nullable Proxy proxy) throws IOException {
      return new JDKHttpConnection(address, proxy) {
        @Override
        public InputStream getInputStream() throws IOException {
          replies.add(new CountingInputStream(ByteStreams.limit(super.getInputStream(), maxBytes)));
          return replies.getLast();
        }
      };
    }
  }
}
