//! A child process whose output is bounded, and which ends when its handle is dropped or we die.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use spirv_backend::MAX_SOURCE_BYTES;

const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// Between the end of a process's output and its exit.
const EXIT_POLL_INTERVAL: Duration = Duration::from_micros(500);

pub(super) struct Exit {
    pub status: ExitStatus,
    pub output: Vec<u8>,
    pub messages: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Messages,
}

pub(super) struct Process {
    child: Child,
    closed_streams: Receiver<(Stream, io::Result<Vec<u8>>)>,
    output: Option<Vec<u8>>,
    messages: Option<Vec<u8>>,
    #[cfg(unix)]
    _group: Group,
}

impl Process {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Self::start_with_input(command, Stdio::null())
    }

    pub fn start_with_input(command: &mut Command, input: Stdio) -> io::Result<Self> {
        #[cfg(unix)]
        let group = Group::around(command)?;
        let child = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (sender, closed_streams) = mpsc::channel();
        let mut process = Self {
            child,
            closed_streams,
            output: None,
            messages: None,
            #[cfg(unix)]
            _group: group,
        };
        collect(process.child.stdout.take(), Stream::Output, MAX_SOURCE_BYTES, sender.clone())?;
        collect(process.child.stderr.take(), Stream::Messages, MAX_MESSAGE_BYTES, sender)?;
        Ok(process)
    }

    /// Gives nothing if the process still runs after `time`, and fails if it has printed too much.
    pub fn wait(&mut self, time: Duration) -> io::Result<Option<Exit>> {
        let started = Instant::now();
        while self.output.is_none() || self.messages.is_none() {
            match self.closed_streams.recv_timeout(time.saturating_sub(started.elapsed())) {
                Ok((Stream::Output, bytes)) => self.output = Some(bytes?),
                Ok((Stream::Messages, bytes)) => self.messages = Some(bytes?),
                Err(_) => return Ok(None),
            }
        }
        loop {
            if let Some(status) = self.child.try_wait()? {
                let output = self.output.take().unwrap_or_default();
                return Ok(Some(Exit { status, output, messages: self.messages.take().unwrap_or_default() }));
            }
            if started.elapsed() >= time {
                return Ok(None);
            }
            thread::sleep(EXIT_POLL_INTERVAL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads a pipe to its end on a thread of its own.
fn collect(
    pipe: Option<impl Read + Send + 'static>,
    stream: Stream,
    limit: usize,
    sender: Sender<(Stream, io::Result<Vec<u8>>)>,
) -> io::Result<()> {
    let pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    let read = move || {
        let mut bytes = Vec::new();
        if pipe.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
            return Err(io::Error::other(format!("it printed more than the limit of {} MiB", limit >> 20)));
        }
        Ok(bytes)
    };
    thread::Builder::new().spawn(move || sender.send((stream, read()))).map(drop)
}

/// A process group, led by a shell that kills it when its standard input closes. The system closes that however we
/// end, even by `SIGKILL`, and the group also holds whatever the child starts.
#[cfg(unix)]
struct Group(Child);

#[cfg(unix)]
impl Group {
    fn around(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut leader = Command::new("/bin/sh");
        // The system sends a hang-up to a group that is orphaned while a member is stopped.
        leader.args(["-c", "trap '' HUP; read line; kill -KILL 0"]).process_group(0);
        let leader = leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(leader.id().cast_signed());
        Ok(Self(leader))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the standard input first.
        let _ = self.0.wait();
    }
}
