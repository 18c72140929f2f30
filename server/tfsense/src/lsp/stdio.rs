//! The ends of the connection to the editor.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite};

pub type Input = Box<dyn AsyncRead + Unpin>;
pub type Output = Box<dyn AsyncWrite + Unpin>;

/// Tokio's own standard streams hand every read and write to another thread, which costs more than most answers do.
/// Editors give a pipe or a socket, and those can be polled.
#[cfg(unix)]
pub fn open() -> io::Result<(Input, Output)> {
    use std::fs::File;
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::UnixStream;
    use tokio::net::unix::pipe;

    fn socket(file: File) -> io::Result<UnixStream> {
        let socket = std::os::unix::net::UnixStream::from(OwnedFd::from(file));
        socket.set_nonblocking(true)?;
        UnixStream::from_std(socket)
    }

    let file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let input: Input = match file.metadata()?.file_type() {
        kind if kind.is_fifo() => Box::new(pipe::Receiver::from_file(file)?),
        kind if kind.is_socket() => Box::new(socket(file)?),
        _ => Box::new(tokio::io::stdin()),
    };
    let file = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let output: Output = match file.metadata()?.file_type() {
        kind if kind.is_fifo() => Box::new(pipe::Sender::from_file(file)?),
        kind if kind.is_socket() => Box::new(socket(file)?),
        _ => Box::new(tokio::io::stdout()),
    };
    Ok((input, output))
}

#[cfg(not(unix))]
pub fn open() -> io::Result<(Input, Output)> {
    Ok((Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout())))
}

/// Waits until the editor has died, for when a child of it keeps the pipe open. `None` if that cannot be known, as
/// when the editor runs outside the server's container.
#[cfg(target_os = "linux")]
pub async fn death_of(process_id: u32) -> Option<()> {
    use rustix::process::{Pid, PidfdFlags, pidfd_open};

    let process = pidfd_open(Pid::from_raw(process_id.try_into().ok()?)?, PidfdFlags::empty()).ok()?;
    // Like a pipe, it becomes readable.
    tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked(process).ok()?.readable().await.ok()
}

#[cfg(not(target_os = "linux"))]
pub async fn death_of(_process_id: u32) -> Option<()> {
    None
}
