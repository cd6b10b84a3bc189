/// The most steps in a row that go up and down by turns.
fn zigzag(levels: Vec<i32>) -> i32 {
    let (mut last, mut run, mut best) = (0, 0, 0);
    for pair in levels.windows(2) {
        let step = pair[1] - pair[0];
        run = match step {
            0 => 0,
            _ if step > 0 => if last < 0 { run + 1 } else { 1 },
            _ => if last > 0 { run + 1 } else { 1 },
        };
        best = best.max(run);
        last = step;
    }
    best
}

fn main() {
    println!("{}", zigzag(vec![5, 1, 0, 7, 3, 4, 4, 2, 6]));
}
