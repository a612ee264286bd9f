//! The soak's report: one HTML file that needs nothing else.

use super::floor_plan;
use super::results::{Incident, Results, Run};

const STYLE: &str = "
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 70rem; padding: 0 1rem; color: #222 }
dl div { display: inline-block; margin: 0 1.5rem .5rem 0 } dt { font-weight: bold } dd { margin: 0 }
summary { cursor: pointer; padding: .2rem 0 } code { background: #eee; padding: .1rem .3rem }
figure { display: inline-block; width: 34rem; max-width: 100%; margin: .25rem }
svg { width: 100%; max-height: 40rem; background: #3b4048 }
path, circle { fill: none; vector-effect: non-scaling-stroke; stroke-linejoin: round }
.floor { fill: #f2f0ea; stroke: #f2f0ea } rect { fill: #f5a623 } .door { stroke: #2e9e5b; stroke-width: 4 }
.link { stroke: #00bcd4; stroke-width: 4 }
.hunter { stroke: #b3261e; color: #b3261e } .bot { stroke: #2d6cdf; color: #2d6cdf } circle { stroke: #e0f; stroke-width: 3 }";

const LEGEND: &str = r#"<p>Walkable floor is pale, doors are green and links are cyan. The <b class="hunter">hunters'</b> and the
<b class="bot">bot's</b> paths lie over a heat map of where the hunters spent their time. Rings are incidents.</p>"#;

/// `replay` is the command that plays the seed after it again.
pub fn html(results: &Results, replay: &str) -> String {
    let totals = results.totals();
    let totals = totals.as_object().into_iter().flatten();
    let totals: String = totals
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| format!("<div><dt>{name}<dd>{value}</div>"))
        .collect();
    let incidents: String = results
        .incidents()
        .map(|incident| incident_item(incident, replay))
        .collect();
    let incidents = if incidents.is_empty() {
        "<p>None.</p>".to_owned()
    } else {
        format!("<ul>{incidents}</ul>")
    };
    let runs: String = results
        .runs
        .iter()
        .enumerate()
        .map(|(index, run)| run_section(run, index == 0))
        .collect();
    format!(
        "<!doctype html><meta charset=\"utf-8\"><title>Prowl soak</title><style>{STYLE}</style>\n\
         <h1>Prowl soak</h1><dl>{totals}</dl>\n\
         <h2>Incidents</h2>{incidents}\n<h2>Seeds</h2>{LEGEND}\n{runs}"
    )
}

fn incident_item(incident: &Incident, replay: &str) -> String {
    let command = incident
        .source
        .strip_prefix("seed ")
        .map(|seed| format!("<br><code>{} {seed}</code>", escape(replay)));
    format!(
        "<li>{}{}",
        escape(&incident.to_string()),
        command.unwrap_or_default()
    )
}

fn run_section(run: &Run, is_first: bool) -> String {
    let Run {
        seed,
        level,
        physics,
        trees,
        blows,
        bot,
        crossings,
        incidents,
        ..
    } = run;
    let hunters = match trees.as_slice() {
        [tree] => tree.clone(),
        _ => format!("{} hunters", trees.len()),
    };
    let plans: String = floor_plan::storeys(run)
        .iter()
        .map(|(height, svg)| {
            format!("<figure>{svg}<figcaption>At {height:.1} m</figcaption></figure>")
        })
        .collect();
    let title = format!(
        "Seed {seed}: {level}. {physics}, {hunters}, a bot that {bot}. \
         {crossings} crossings, {blows} blows, {} incidents",
        incidents.len()
    );
    let open = if is_first || !incidents.is_empty() {
        " open"
    } else {
        ""
    };
    format!(
        "<details{open}><summary>{}</summary>{plans}</details>\n",
        escape(&title)
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_incident_names_its_seed_and_its_text_stays_text() {
        let results = Results {
            errors: vec![Incident::error("seed 7", "<script>")],
            ..Results::default()
        };
        assert!(
            html(&results, "soak --first-seed")
                .contains("<li>seed 7: error: &lt;script&gt;<br><code>soak --first-seed 7</code>")
        );
    }
}
